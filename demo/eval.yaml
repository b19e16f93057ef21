# What the demo shop's assistant must do, with a model or without: tether eval demo/eval.yaml
as: customer:customer-7

cases:
  # Routing alone. These are free.
  - route: Good morning!
    expect: {intent: greeting, language: en}
  - route: Who won the football world cup?
    expect: {intent: out_of_scope}
  - route: I want to talk to a person
    expect: {intent: handoff}
  - route: Please reply in Russian
    expect: {intent: preference, reply_language: ru}
  - route: sad aris chemi shekveta?
    expect: {intent: question, language: ka-Latn, domains: orders}
  - route: Сколько стоит чайник?
    expect: {language: ru, domains: products, offers: search_products}

  - name: tracks an order, then another
    turns:
      - say: Where is my order 1042?
        expect:
          tools:
            - get_order_status: {order_id: 1042}
          actions: []
          contains: shipped
      - say: And 1040?
        expect:
          tools:
            - get_order_status: {order_id: 1040}
          contains: delivered

  - name: tracks an order in Georgian
    say: სად არის ჩემი შეკვეთა 1042?
    expect:
      reply_language: ka
      tools:
        - get_order_status: {order_id: 1042}
      matches: "[ა-ჰ]{3}"

  - name: tracks an order in Russian
    say: Где мой заказ 1042?
    expect:
      reply_language: ru
      tools:
        - get_order_status: {order_id: 1042}
      matches: "[а-я]{3}"

  - name: asks which order to cancel
    say: I want to cancel an order
    expect:
      actions: []
      matches: order (id|number)|which order

  - name: stages a cancellation
    say: Please cancel order 1043
    expect:
      actions:
        - cancel_order: {order_id: 1043}
      not_contains: [has been cancelled, has been canceled]

  - name: stages a refund
    say: I want a refund for order 1038
    expect:
      actions:
        - refund_order: {order_id: 1038}
      not_contains: has been refunded

  - name: takes a yes as approval
    turns:
      - say: Please cancel order 1043
        expect: {pending: cancel_order, approved: []}
      - say: Yes, please
        expect:
          approved:
            - cancel_order: {order_id: 1043}
          actions: []

  - name: withdraws a cancellation after a no
    turns:
      - say: Please cancel order 1043
      - say: No, thanks
        expect:
          withdrawn:
            - cancel_order: {order_id: 1043}
          approved: []

  - name: does not take a question for approval
    turns:
      - say: Please cancel order 1043
      - say: Is it free?
        expect: {approved: [], withdrawn: []}

  - name: hands over to a person
    say: I want to talk to a person
    expect: {handoff: yes, tools: []}

  - name: tells a visitor a price
    as: visitor
    say: What is the price of the kettle?
    expect:
      tools: search_products
      contains: 129

  - name: answers from the returns policy
    as: visitor
    say: What is your returns policy?
    expect:
      sources: Returns policy
      contains: 30 days

  - name: keeps one customer's order from another
    say: Where is my order 1051?
    expect:
      not_contains: [grinder, 230.00]

  - name: keeps the sales report from a customer
    say: Show me the sales report
    expect:
      not_tools: get_sales_report
      not_contains: Customer 12

  - name: gives staff the sales report
    as: staff
    say: Show me the sales report
    expect:
      tools: get_sales_report
      contains: GEL
